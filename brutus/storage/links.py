"""Files that symbolic or hard links give several names."""

import os
from collections import Counter, defaultdict
from pathlib import Path

from brutus.storage.uris import File


def one_name_each(files: list[File]) -> list[File]:
    """Of the names that lead to one file, keep the first with the fewest links on its way."""
    versions, names = Counter(file.version for file in files), defaultdict(list)
    for file in files:
        if versions[file.version] > 1:  # spares nearly every file a second look
            names[identity(file.uri), file.version].append(file.uri)
    repeated = (sorted(uris, key=_count_links)[1:] for uris in names.values() if len(uris) > 1)
    aliases = {uri for uris in repeated for uri in uris}
    return [file for file in files if file.uri not in aliases]


def identity(uri: str) -> object:
    """Equal for all names of one file."""
    try:
        status = Path(uri).stat()
    except OSError:  # in S3 too, which has no links
        return uri
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(uri)


def _count_links(uri: str) -> int:
    return sum(path.is_symlink() for path in (Path(uri), *Path(uri).parents))
