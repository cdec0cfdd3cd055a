freeze("$(PORT_DIR)/../lib")  # noqa: F821
