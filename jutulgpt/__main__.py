from jutulgpt.interfaces.cli import main

main()
