#include "models/ssh/sftpserver.h"

#include "base/text.h"

#include <QDateTime>
#include <QLocale>
#include <QtEndian>

namespace gpuperch {

// The protocol is draft-ietf-secsh-filexfer-02. Its numbers and strings are laid out as QDataStream lays them out.

namespace {

namespace sftp {

enum Type : quint8 {
    Init = 1,
    Version,
    Open,
    Close,
    Read,
    Write,
    Lstat,
    Fstat,
    SetStat,
    FsetStat,
    OpenDir,
    ReadDir,
    Remove,
    MkDir,
    RmDir,
    RealPath,
    Stat,
    Rename,
    ReadLink,
    Symlink,
    Status = 101,
    HandleReply,
    Data,
    Name,
    Attrs,
    Extended = 200,
};
enum Code : quint32 { Ok, Eof, NoSuchFile, PermissionDenied, Failure, BadMessage, Unsupported = 8 };
enum OpenFlag : quint32 { ForWriting = 2, Append = 4, Create = 8, Truncate = 16, Exclusive = 32 };
enum AttributeFlag : quint32 { HasSize = 1, HasOwner = 2, HasMode = 4, HasTimes = 8 };

constexpr qsizetype maxPacketBytes = 1024 * 1024;
constexpr qint64 bufferBytes = 4 * 1024 * 1024;
constexpr qint64 maxReadBytes = 255 * 1024;
constexpr size_t maxHandles = 256;
constexpr auto posixRename = "posix-rename@openssh.com";

template <typename T>
T take(QDataStream &in)
{
    T value{};
    in >> value;
    return value;
}

void put(QDataStream &out, const QByteArray &bytes)
{
    out.writeBytes(bytes.constData(), static_cast<uint>(bytes.size()));
}

void put(QDataStream &out, std::unsigned_integral auto number)
{
    out << number;
}

void put(QDataStream &out, const FileAttributes &file)
{
    if (!file.mode) {
        out << quint32{0};
        return;
    }
    const auto [user, group] = file.owner.value_or(std::pair(0U, 0U));
    out << quint32{HasSize | HasOwner | HasMode | HasTimes} << file.size.value_or(0) << user << group << *file.mode
        << file.modifiedAt.value_or(0) << file.modifiedAt.value_or(0);
}

QByteArray pack(const auto &...fields)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    (put(out, fields), ...);
    return bytes;
}

FileAttributes takeAttributes(QDataStream &in)
{
    const auto flags = take<quint32>(in);
    FileAttributes file;
    if ((flags & HasSize) != 0)
        file.size = take<quint64>(in);
    if ((flags & HasOwner) != 0)
        file.owner = {take<quint32>(in), take<quint32>(in)};
    if ((flags & HasMode) != 0)
        file.mode = take<quint32>(in);
    if ((flags & HasTimes) != 0) {
        take<quint32>(in);
        file.modifiedAt = take<quint32>(in);
    }
    return file;
}

QByteArray status(Code code, const QString &message = {})
{
    return pack(quint8{Status}, quint32{code}, message.toUtf8(), QByteArray());
}

QByteArray success()
{
    return status(Ok);
}

QByteArray statusOf(const Error &error)
{
    const QString &text = error.message;
    const bool isDenied =
        text.contains("Permission denied"_L1) || text.contains("not permitted"_L1) || text.contains("Read-only"_L1);
    return status(text.contains("No such file"_L1) || text.contains("Not a directory"_L1) ? NoSuchFile
                  : isDenied                                                              ? PermissionDenied
                                                                                          : Failure,
                  text);
}

// Clients show this line for ls -l.
QByteArray longName(const NamedFile &file)
{
    const quint32 mode = file.attributes.mode.value_or(0);
    QByteArray letters(1, "?pc?d?b?-?l?s???"[mode >> 12 & 15]);
    for (int bit = 0; bit < 9; ++bit)
        letters += (mode & (0400U >> bit)) != 0 ? "rwx"[bit % 3] : '-';
    const auto [user, group] = file.attributes.owner.value_or(std::pair(0U, 0U));
    const QString time =
        QLocale::c().toString(QDateTime::fromSecsSinceEpoch(file.attributes.modifiedAt.value_or(0)), u"MMM dd HH:mm");
    return letters
           + u"    1 %1 %2 %3 %4 "_s.arg(user, -8)
                 .arg(group, -8)
                 .arg(file.attributes.size.value_or(0), 8)
                 .arg(time)
                 .toLatin1()
           + file.name;
}

QByteArray oneName(const QByteArray &path)
{
    return pack(quint8{Name}, quint32{1}, path, path, FileAttributes());
}

QByteArray attributes(const FileAttributes &file)
{
    return pack(quint8{Attrs}, file);
}

QByteArray nextNames(QList<NamedFile> &files)
{
    const qsizetype count = std::min<qsizetype>(files.size(), 200);
    QByteArray reply = count == 0 ? status(Eof) : pack(quint8{Name}, static_cast<quint32>(count));
    for (const NamedFile &file : files.first(count))
        reply += pack(file.name, longName(file), file.attributes);
    files.remove(0, count);
    return reply;
}

} // namespace sftp

} // namespace

Result<QByteArray> SftpServer::answer(RemoteShell &shell, const QByteArray &input)
{
    using namespace sftp;
    RemoteFileSystem files(shell, m_home);
    QByteArray replies;
    for (m_input += input; m_input.size() >= 4 && replies.size() < bufferBytes;) {
        const qsizetype size = qFromBigEndian<quint32>(m_input.constData());
        if (size > maxPacketBytes || size < 5)
            return failure({Error::BadInput, Tr::tr("The client does not speak SFTP.")});
        if (m_input.size() < 4 + size)
            break;
        QDataStream in(m_input.sliced(4, size));
        m_input.remove(0, 4 + size);
        const auto type = take<quint8>(in);
        const auto id = take<quint32>(in);
        if (type == Init) {
            replies += pack(pack(quint8{Version}, quint32{3}, QByteArray(posixRename), QByteArray("1")));
            continue;
        }
        const auto subject = take<QByteArray>(in);
        const bool isOnHandle = QList<quint8>{Close, Read, Write, Fstat, FsetStat, ReadDir}.contains(type);
        const Reply reply = in.status() != QDataStream::Ok || subject.contains('\0') ? status(BadMessage)
                            : isOnHandle ? answerHandle(files, type, subject, in)
                                         : answerPath(files, type, subject, in);
        QByteArray packet = reply ? *reply : statusOf(reply.error());
        replies += pack(packet.insert(1, pack(id)));
    }
    return replies;
}

SftpServer::Reply SftpServer::answerPath(RemoteFileSystem &files, quint8 type, const QByteArray &path, QDataStream &in)
{
    using namespace sftp;
    // A failure stays with its handle, and is reported when that is closed.
    for (auto &[name, handle] : m_handles)
        std::ignore = flush(files, handle);
    if ((type == Open || type == OpenDir) && m_handles.size() >= maxHandles)
        return status(Failure, Tr::tr("Too many files are open."));
    const auto otherPath = [&in] { return take<QByteArray>(in).replace('\0', '?'); };
    switch (type) {
    case Open:
        return open(files, path, in);
    case OpenDir:
        return files.list(path).map([&](const QList<NamedFile> &listed) { return add({path, listed}); });
    case Stat:
    case Lstat:
        return files.stat(path, type == Stat).map(attributes);
    case SetStat:
        return files.change(path, takeAttributes(in)).map(success);
    case Remove:
        return files.removeFile(path).map(success);
    case MkDir:
        return files.makeFolder(path, takeAttributes(in).mode).map(success);
    case RmDir:
        return files.removeFolder(path).map(success);
    case RealPath:
        return files.realPath(path).map(oneName);
    case Rename:
        return files.rename(path, otherPath(), false).map(success);
    case ReadLink:
        return files.readLink(path).map(oneName);
    case Symlink:
        // OpenSSH has the two the other way round than the draft, and all clients follow it.
        return files.makeLink(path, otherPath()).map(success);
    default:
        if (type != Extended || path != posixRename)
            return status(Unsupported);
        const QByteArray from = otherPath();
        return files.rename(from, otherPath(), true).map(success);
    }
}

SftpServer::Reply SftpServer::answerHandle(RemoteFileSystem &files, quint8 type, const QByteArray &name,
                                           QDataStream &in)
{
    using namespace sftp;
    const auto found = m_handles.find(name);
    if (found == m_handles.end())
        return status(Failure, Tr::tr("The file is not open."));
    Handle &handle = found->second;
    const qint64 offset = type == Read || type == Write ? take<qint64>(in) : 0;
    if (offset < 0 || offset > std::numeric_limits<qint64>::max() / 2)
        return status(BadMessage);
    if (type == Write) {
        const auto bytes = take<QByteArray>(in);
        return in.status() == QDataStream::Ok ? write(files, handle, offset, bytes).map(success) : status(BadMessage);
    }
    const Result<void> flushed = flush(files, handle);
    if (type == Close)
        m_handles.erase(found);
    if (type == Close || !flushed)
        return flushed.map(success);
    if (type == Read)
        return read(files, handle, offset, std::min<qint64>(take<quint32>(in), maxReadBytes));
    if (type == Fstat)
        return files.stat(handle.path, true).map(attributes);
    if (type == ReadDir)
        return nextNames(handle.unlisted);
    handle.buffer.clear();
    handle.isBufferAtEnd = false;
    return files.change(handle.path, takeAttributes(in)).map(success);
}

SftpServer::Reply SftpServer::open(RemoteFileSystem &files, const QByteArray &path, QDataStream &in)
{
    using namespace sftp;
    const auto has = [flags = take<quint32>(in)](OpenFlag flag) { return (flags & flag) != 0; };
    return files.open(path, {has(ForWriting), has(Create), has(Truncate), has(Exclusive), takeAttributes(in).mode})
        .map([&] { return add({.path = path, .appends = has(Append), .writes = has(ForWriting)}); });
}

QByteArray SftpServer::add(Handle handle)
{
    const QByteArray name = QByteArray::number(++m_lastHandle);
    m_handles.emplace(name, std::move(handle));
    return sftp::pack(quint8{sftp::HandleReply}, name);
}

SftpServer::Reply SftpServer::read(RemoteFileSystem &files, Handle &handle, qint64 offset, qint64 count)
{
    using namespace sftp;
    const qint64 end = handle.bufferOffset + handle.buffer.size();
    // A client asks for much beyond the end before it hears of that. One that asks at the very end may be waiting for
    // more.
    const bool isCovered =
        offset >= handle.bufferOffset && (offset + count <= end || (handle.isBufferAtEnd && offset != end));
    if (!isCovered) {
        const Result<QByteArray> bytes = files.read(handle.path, offset, bufferBytes);
        if (!bytes)
            return bytes;
        handle.buffer = *bytes;
        handle.bufferOffset = offset;
        handle.isBufferAtEnd = bytes->size() < bufferBytes;
    }
    const QByteArray part = handle.buffer.mid(offset - handle.bufferOffset, count);
    return part.isEmpty() ? status(Eof) : pack(quint8{Data}, part);
}

Result<void> SftpServer::write(RemoteFileSystem &files, Handle &handle, qint64 offset, const QByteArray &bytes)
{
    if (!handle.writes)
        return failure({Error::Refused, Tr::tr("The file is not open for writing.")});
    if (!handle.isDirty || offset != handle.bufferOffset + handle.buffer.size()) {
        if (const Result<void> flushed = flush(files, handle); !flushed)
            return flushed;
        handle.buffer.clear();
        handle.bufferOffset = offset;
        handle.isBufferAtEnd = false;
        handle.isDirty = true;
    }
    return handle.buffer.append(bytes).size() < sftp::bufferBytes ? Result<void>() : flush(files, handle);
}

Result<void> SftpServer::flush(RemoteFileSystem &files, Handle &handle)
{
    if (std::exchange(handle.isDirty, false))
        handle.health = files.write(handle.path, handle.appends ? std::nullopt : std::optional(handle.bufferOffset),
                                    std::exchange(handle.buffer, {}));
    return handle.health;
}

} // namespace gpuperch
