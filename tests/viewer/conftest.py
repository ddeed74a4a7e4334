import pytest

from brutus.viewer.glosses import Glosses


@pytest.fixture(scope="session")
def glosses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    (folder / "frames").mkdir()
    (folder / "frames/closing.xml").write_text(
        """<frameset><predicate lemma="shut"><roleset id="shut.01" name="close"><roles>
        <role n="0" descr="closer"/><role n="1" descr="thing &lt;closed&gt;"/>
        </roles></roleset></predicate></frameset>"""
    )
    return Glosses(str(folder))
