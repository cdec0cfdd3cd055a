def setup(addon: object) -> None:
    pass
