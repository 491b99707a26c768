from plopnet.cli import main

main(prog_name="plopnet")
