"""Saves RGB with a shadow, a reflection and multisampling, then depth and segmentation."""

import sys

import mujoco
import numpy as np

MODEL = """
<mujoco>
  <visual><quality shadowsize="256" numslices="10" numstacks="6" numquads="2"/></visual>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="32" height="32"
             rgb1=".2 .3 .4" rgb2=".5 .6 .7"/>
    <material name="floor" texture="tiles" texrepeat="2 2" reflectance=".3"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-1 1 -3"/>
    <camera name="front" pos="0 -2 1.2" xyaxes="1 0 0 0 .5 1"/>
    <geom type="plane" size="2 2 1" material="floor"/>
    <geom type="capsule" size=".15" fromto="-.6 0 .2 -.3 0 .7" rgba=".9 .6 .3 1"/>
    <geom type="box" size=".2 .2 .2" pos=".4 0 .4" euler="20 30 0" rgba=".3 .8 .4 1"/>
  </worldbody>
</mujoco>
"""

model = mujoco.MjModel.from_xml_string(MODEL)
model.vis.global_.offwidth, model.vis.global_.offheight = 96, 64
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
with mujoco.Renderer(model, 64, 96) as renderer:
    renderer.update_scene(data, "front")
    rgb = renderer.render()
    renderer.enable_depth_rendering()
    depth = renderer.render()
    renderer.enable_segmentation_rendering()
    np.savez(sys.argv[1], rgb=rgb, depth=depth, labels=renderer.render()[..., 0])
