"""The `judge` section in; whether there is a judge out. Fails if the judge is unknown."""

from stages import run

if __name__ == "__main__":
    run("check_judge")
