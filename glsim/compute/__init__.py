"""The backend that draws with compute shaders, through moderngl."""
