"""The panel that questions a window's frames. Importing its modules imports slimgui."""
