from discdash.cli import main

main()
