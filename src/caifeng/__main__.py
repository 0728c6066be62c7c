"""Starts the command line, for `caifeng` and `python -m caifeng`."""


def main() -> None:
    try:
        from caifeng import cli

        cli.main()
    except KeyboardInterrupt:  # before Typer has begun
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
