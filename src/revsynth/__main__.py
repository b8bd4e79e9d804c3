from revsynth.cli import main

main(prog_name="revsynth")
