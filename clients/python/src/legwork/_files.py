from ._io import IO, method
from ._models import File, Upload
from ._requests import FileSource, named_bytes
from ._transport import Resource


class Files(Resource[IO]):
    @method
    async def upload(self, file: FileSource) -> Upload:
        """Stores a file whose `id` can go in a run's `files`."""
        name, content = named_bytes(file)
        created = await self._transport.create("/files", None, params={"name": name}, content=content)
        return Upload.model_validate(created)

    @method
    async def download(self, file: File) -> bytes:
        """The content of a file that a run or an action gave."""
        return (await self._transport.send("GET", file.url)).content
