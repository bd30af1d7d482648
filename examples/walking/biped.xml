<!-- A seven-link, 48 kg biped in the x-z plane, facing +x. A positive angle swings a hanging link forward. -->
<mujoco model="planar biped">
  <compiler angle="radian"/>
  <option timestep="0.004"/>

  <default>
    <!-- The armature (a geared motor's inertia) also keeps the light feet stable at this time step. -->
    <joint axis="0 -1 0" armature="0.1" damping="0.5"/>
    <geom type="capsule" contype="0" conaffinity="0"/>
    <motor ctrlrange="-150 150"/>
    <default class="unactuated">
      <joint armature="0" damping="0"/>
    </default>
    <default class="sole">
      <geom fromto="-0.05 0 -0.03 0.14 0 -0.03" size="0.03" mass="1" contype="1"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="torso">
      <joint name="x" class="unactuated" type="slide" axis="1 0 0"/>
      <joint name="z" class="unactuated" type="slide" axis="0 0 1"/>
      <joint name="pitch" class="unactuated"/>
      <geom fromto="0 0 0.05 0 0 0.5" size="0.1" mass="30"/>
      <body name="left_thigh">
        <joint name="left_hip" range="-1.0 2.0"/>
        <geom fromto="0 0 0 0 0 -0.42" size="0.055" mass="5"/>
        <body name="left_shank" pos="0 0 -0.42">
          <joint name="left_knee" range="-2.4 0"/>
          <geom fromto="0 0 0 0 0 -0.42" size="0.04" mass="3"/>
          <body name="left_foot" pos="0 0 -0.42">
            <joint name="left_ankle" range="-0.8 0.8"/>
            <geom name="left_sole" class="sole"/>
          </body>
        </body>
      </body>
      <body name="right_thigh">
        <joint name="right_hip" range="-1.0 2.0"/>
        <geom fromto="0 0 0 0 0 -0.42" size="0.055" mass="5"/>
        <body name="right_shank" pos="0 0 -0.42">
          <joint name="right_knee" range="-2.4 0"/>
          <geom fromto="0 0 0 0 0 -0.42" size="0.04" mass="3"/>
          <body name="right_foot" pos="0 0 -0.42">
            <joint name="right_ankle" range="-0.8 0.8"/>
            <geom name="right_sole" class="sole"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor joint="left_hip"/>
    <motor joint="left_knee"/>
    <motor joint="left_ankle" ctrlrange="-60 60"/>
    <motor joint="right_hip"/>
    <motor joint="right_knee"/>
    <motor joint="right_ankle" ctrlrange="-60 60"/>
  </actuator>

  <keyframe>
    <key name="standing" qpos="0 0.9 0  0 0 0  0 0 0"/>
  </keyframe>
</mujoco>
