from evcoref.cli import main

main(prog_name="evcoref")
