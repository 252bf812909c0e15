from fibnim.games import nim, wythoff


def test_nim_options_are_sorted():
    assert sorted(set(nim.options((3, 1, 1)))) == [(0, 1, 1), (0, 1, 3), (1, 1, 1), (1, 1, 2)]
    assert list(nim.options((0, 0))) == []


def test_the_conventions_of_nim_differ_only_in_the_endgame():
    normal, misere = nim.reference_solver(), nim.reference_solver(misere=True)
    positions = [(0,), (1,), (1, 1), (1, 1, 1), (2, 2), (7, 1, 5, 3), (5, 4, 3)]
    assert [normal.wins(p) for p in positions] == [False, True, False, True, False, False, True]
    assert [misere.wins(p) for p in positions] == [True, False, True, False, False, False, True]


def test_wythoff_loses_on_the_classical_pairs():
    solver = wythoff.reference_solver()
    lost = [(a, b) for a in range(16) for b in range(a, 16) if not solver.wins((a, b))]
    assert lost == [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10), (8, 13), (9, 15)]
