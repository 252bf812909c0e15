"""The engines that gather evidence about a claim. All untrusted search lives here."""
