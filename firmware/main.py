from rawtoh.app import main

main()
