"""The `starseat` command: argument parsing and printing, one file for each command."""
