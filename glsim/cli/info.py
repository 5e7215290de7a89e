"""`glsim info`."""

from glsim.cli.options import DeviceOption
from glsim.errors import DeviceError


def info(*, device: DeviceOption = None) -> None:
    """List the devices, and test the arithmetic of the one that would draw."""
    from rich.console import Console
    from rich.table import Table

    from glsim.compute.device import open_device
    from glsim.compute.devices import list_devices

    console = Console(markup=False, highlight=False)
    devices = Table("Device", "Name", "OpenGL", "Kind", box=None, pad_edge=False)
    for found in list_devices():
        kind = "software" if found.is_software else "GPU"
        usable = kind if found.problem is None else f"unusable: {found.problem}"
        devices.add_row(str(found.index), found.name, found.version, usable)
    if devices.rows:
        console.print(devices)

    chosen = open_device(device)
    console.print(f"\nSelf-test of the chosen device, {chosen.info.index}", style="bold")
    test = chosen.self_test(cached=False)
    results = Table.grid(padding=(0, 2))
    for row in test.rows:
        results.add_row(*row)
    console.print(results)
    if not test.passed:
        raise DeviceError(f"{chosen.info.name} failed the self-test, so glsim will not draw on it.")
    console.print("Passed: this device's arithmetic is exact.", style="green")
