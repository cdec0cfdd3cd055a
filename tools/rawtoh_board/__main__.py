from rawtoh_board.cli import app

app(prog_name="rawtoh-board")
