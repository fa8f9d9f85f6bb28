import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or saved games. The caches stay shared, since models are slow to prepare."""
    folder = tmp_path_factory.mktemp("chez Zoé ")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    # As on a desktop. Without it, the sound libraries make a folder of their own among the temporary files.
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("run")))
    return folder
