#pragma once

#include "base/filetree.h"

#include <memory>

struct archive;

namespace gpuperch::k8s {

/// Writes a tar stream that GNU's tar and BusyBox's both read. Names are bytes, and are passed on as they are.
class TarWriter
{
public:
    using Sink = std::function<Result<void>(QByteArrayView)>;

    explicit TarWriter(Sink sink);
    ~TarWriter();
    Q_DISABLE_COPY_MOVE(TarWriter)

    /// Starts an entry. For a file, write() must then be given exactly its size in bytes. A hard link's target is a
    /// name within the stream.
    [[nodiscard]] Result<void> add(const QByteArray &name, const FileEntry &entry);
    [[nodiscard]] Result<void> write(QByteArrayView contents);
    [[nodiscard]] Result<void> finish();

private:
    [[nodiscard]] Result<void> outcome(bool isGood) const;

    const Sink m_sink;
    Result<void> m_sunk;
    archive *m_stream;
};

} // namespace gpuperch::k8s
