import pygame
from classic_scene import SIZE, draw

pygame.display.init()
pygame.display.set_mode(SIZE, pygame.OPENGL | pygame.DOUBLEBUF)
for frame in range(1, 6):
    draw(frame)
    pygame.display.flip()
    pygame.event.get()
pygame.quit()
