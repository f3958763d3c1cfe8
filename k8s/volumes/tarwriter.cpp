#include "k8s/volumes/tarwriter.h"

#include <archive.h>
#include <archive_entry.h>

namespace gpuperch::k8s {

TarWriter::TarWriter(Sink sink) : m_sink(std::move(sink)), m_stream(archive_write_new())
{
    const auto onWrite = [](archive *, void *data, const void *bytes, size_t size) -> la_ssize_t {
        auto *self = static_cast<TarWriter *>(data);
        const auto count = static_cast<la_ssize_t>(size);
        self->m_sunk = self->m_sunk.and_then([&] { return self->m_sink({static_cast<const char *>(bytes), count}); });
        return self->m_sunk ? count : -1;
    };
    archive_write_set_format_gnutar(m_stream);
    archive_write_open(m_stream, this, nullptr, onWrite, nullptr);
}

TarWriter::~TarWriter()
{
    // Freeing it would otherwise finish the stream, and fill an unfinished file with zeros.
    m_sunk = failure({Error::Cancelled});
    archive_write_free(m_stream);
}

Result<void> TarWriter::add(const QByteArray &name, const FileEntry &entry)
{
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(), archive_entry_free);
    archive_entry_copy_pathname(header.get(), name.constData());
    archive_entry_set_filetype(header.get(), entry.kind == FileEntry::Folder ? AE_IFDIR
                                             : entry.kind == FileEntry::Link ? AE_IFLNK
                                                                             : AE_IFREG);
    archive_entry_set_perm(header.get(), static_cast<mode_t>(entry.permissions));
    archive_entry_set_size(header.get(), entry.kind == FileEntry::File ? entry.size : 0);
    archive_entry_set_mtime(header.get(), entry.modifiedAt, 0);
    if (entry.kind == FileEntry::Link)
        archive_entry_copy_symlink(header.get(), entry.linkTarget.constData());
    else if (entry.kind == FileEntry::HardLink)
        archive_entry_copy_hardlink(header.get(), entry.linkTarget.constData());
    return outcome(archive_write_header(m_stream, header.get()) >= ARCHIVE_WARN);
}

Result<void> TarWriter::write(QByteArrayView contents)
{
    return outcome(archive_write_data(m_stream, contents.data(), static_cast<size_t>(contents.size())) >= 0);
}

Result<void> TarWriter::finish()
{
    return outcome(archive_write_close(m_stream) == ARCHIVE_OK);
}

Result<void> TarWriter::outcome(bool isGood) const
{
    if (isGood || !m_sunk)
        return m_sunk;
    return failure({Error::Incompatible, Tr::tr("The files could not be packed."),
                    QString::fromLocal8Bit(archive_error_string(m_stream))});
}

} // namespace gpuperch::k8s
