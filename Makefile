include tools/Makefile
