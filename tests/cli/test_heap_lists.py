import pytest


@pytest.mark.parametrize(
    "text",
    [
        "3 4 1000",
        "(3, 4, 1000)",
        "{3, 4, 1000}\n",
        "[3,4,10^3]",
        "heap\n3\n4\n1000\n",
        'a,b,c\n"3","4","1,000"\n',
        "My heaps\nid,heap\n1,3\n2,4\n3,1000\n",
        "1. 3\n2. 4\n3. 1000\n",
        "1) 3\n2) 4\n3) 1000\n",
        "(fib(4), 4, 1000)",
    ],
)
def test_a_list_of_heaps_is_read_as_it_was_meant(cli, text):
    ran = cli("solve", "--game", "nim", "-", "--json", stdin=text)
    assert ran.out == cli("solve", "--game", "nim", 3, 4, 1000, "--json").out


@pytest.mark.parametrize("text", ["100 200 300", "3 4 500", "2 500 30"])
def test_spaces_alone_part_heaps(cli, text):
    ran = cli("solve", "--game", "nim", "-", stdin=f"{text}\n")
    assert ran.out == cli("solve", "--game", "nim", *text.split()).out


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1 000", "one heap or several"),
        ("2 500", "one heap or several"),
        ("12 345 678\n", "one heap or several"),
        ("1\u00a0500", "one heap or several"),
        ("3 4 1\u2009500", "one heap or several"),
        ("1 500\n30\n", "one heap or several"),
        ("1 500, 30", "one heap or several"),
        ("1,500 30", "one heap or several"),
        ("3\n#DIV/0!\n4\n", "#DIV/0!"),
        ("NaN\n3\n4\n", "NaN"),
        ("heap 30\n40\n", "cannot read"),
        ("1. 30\n40\n", "number every line or none"),
        ("1. 30 2. 40", "number every line or none"),
        ("a,b\n1,30\n2,40\n", "keep only that column"),
    ],
)
def test_a_list_with_two_readings_is_refused(cli, text, complaint):
    ran = cli("solve", "--game", "nim", "-", stdin=text)
    assert ran.code == 2
    assert complaint in ran.err
