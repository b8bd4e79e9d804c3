import pytest


@pytest.fixture
def project(repo, ruff):
    repo.write("ruff.toml", 'lint.select = ["F", "S307", "S105", "E722"]')
    return repo
