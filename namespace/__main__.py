"""`python -m starseat`, which is how `torchrun` starts it."""

from starseat.cli.main import main  # pyright: ignore[reportMissingImports]

if __name__ == "__main__":
    main()
