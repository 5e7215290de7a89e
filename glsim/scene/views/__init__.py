"""Many views of one recorded scene, in the dispatches of one."""
