import tempfile

from django.core.files.uploadedfile import SimpleUploadedFile


def test_a_large_upload_has_no_name_on_disk_that_a_kill_could_leave(rf, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    data = b"id,text\n" + b"1,Hello\n" * 400_000

    with rf.post("/", {"file": SimpleUploadedFile("tickets.csv", data)}).FILES["file"] as file:
        assert (file.name, file.size, file.read()) == ("tickets.csv", len(data), data)
        assert list(tmp_path.iterdir()) == []
