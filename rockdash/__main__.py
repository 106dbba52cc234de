from rockdash.cli import main

main()
