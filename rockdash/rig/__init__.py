"""From a cutting rig's recordings of thrust, torque and vibration to windows and their features."""
