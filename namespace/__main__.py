"""`python -m starseat`, which is how `torchrun` starts it."""

from starseat.cli.main import main

if __name__ == "__main__":
    main()
