#include "models/storage/history.h"

#include "base/plainlog.h"
#include "models/storage/storedfile.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace gpuperch {
namespace {

constexpr qsizetype maxSavedTextLength = 8000;
constexpr auto clearingMark = "/cleared.json"_L1;

HistoryEntry cutToSize(HistoryEntry entry)
{
    for (QString *text : {&entry.image, &entry.message, &entry.evidence})
        text->truncate(maxSavedTextLength);
    entry.log.text = plainLog(entry.log.text.toUtf8());
    return entry;
}

} // namespace

History::History(const QString &folder, qsizetype capacity)
    : m_folder(QDir(folder).absolutePath()), m_capacity(capacity)
{
}

Result<void> History::record(const HistoryEntry &entry)
{
    const QString path = pathOf(entry.job.context, entry.job.id);
    const std::optional<HistoryEntry> known = readEntry(path);
    if (!known && QFileInfo::exists(path)) {
        const Error error{Error::Incompatible,
                          Tr::tr("The history of %1 was not saved, because %2 is unreadable or from a later version.")
                              .arg(entry.job.name, path)};
        emit writeFailed(error);
        return failure(error);
    }
    const HistoryEntry updated = known ? known->updatedBy(cutToSize(entry)) : cutToSize(entry);
    if (updated == known)
        return {};
    if (Result<void> written = write(path, updated); !written)
        return written;
    m_listed.remove(path);
    if (!known && QDir(m_folder).entryList(QDir::Files, QDir::Unsorted).size() > m_capacity)
        remove(droppable().mid(m_capacity));
    emit changed();
    return {};
}

void History::forget(const QString &context, const QString &id)
{
    remove({{.job = {.id = id, .context = context}}});
    emit changed();
}

QString History::keptLogFolder(const QString &context, const QString &id) const
{
    return pathOf(context, id).chopped(4) + "logs"_L1;
}

bool History::hasKeptLog(const HistoryEntry &entry) const
{
    return QFileInfo::exists(keptLogFolder(entry.job.context, entry.job.id));
}

QList<HistoryEntry> History::droppable() const
{
    QList<HistoryEntry> entries = list();
    entries.removeIf(std::bind_front(&History::hasKeptLog, this));
    return entries;
}

void History::clear()
{
    const QList<HistoryEntry> entries = list();
    // Or the jobs that the cluster still has would all come back. Its clock may be ahead of this one.
    const QString mark = m_folder + clearingMark;
    const qint64 until = std::max(QDateTime::currentSecsSinceEpoch(), entries.value(0).endedAt());
    remove(entries);
    const StoredFile::State old = readStoredFile(mark, historyFormat).state;
    if (old == StoredFile::Damaged)
        putAway(mark);
    if (old != StoredFile::Later)
        std::ignore = write(mark, {{"until", until}});
    emit changed();
}

std::optional<HistoryEntry> History::find(const QString &context, const QString &id) const
{
    return readEntry(pathOf(context, id));
}

QList<HistoryEntry> History::list() const
{
    const QHash<QString, Listed> before = std::exchange(m_listed, {});
    QList<HistoryEntry> entries;
    for (const QFileInfo &file : QDir(m_folder).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Unsorted)) {
        Listed listed = before.value(file.filePath());
        if (listed.modified != file.lastModified() || listed.size != file.size()) {
            listed = {file.lastModified(), file.size(), readEntry(file.filePath())};
            if (listed.entry)
                listed.entry->log = {};
        }
        if (listed.entry)
            entries.append(*listed.entry);
        m_listed.insert(file.filePath(), listed);
    }
    std::ranges::sort(entries, std::greater(), [](const HistoryEntry &entry) {
        return std::tuple(entry.endedAt(), entry.createdAt, entry.job.id, entry.job.context);
    });
    return entries;
}

bool History::isMissing(const HistoryEntry &entry) const
{
    if (QFileInfo::exists(pathOf(entry.job.context, entry.job.id)) || entry.endedAt() <= clearedUntil())
        return false;
    const QList<HistoryEntry> entries = droppable();
    return entries.size() < m_capacity || entry.endedAt() > entries.last().endedAt();
}

QString History::pathOf(const QString &context, const QString &id) const
{
    const QByteArray hash = QCryptographicHash::hash(context.toUtf8() + '\0' + id.toUtf8(), QCryptographicHash::Sha256);
    return m_folder + u'/' + QLatin1StringView(hash.toHex().first(32)) + ".json"_L1;
}

std::optional<HistoryEntry> History::readEntry(const QString &path) const
{
    // Under another name it is somebody's copy.
    static const QRegularExpression ownName(uR"(/[0-9a-f]{32}\.json\z)"_s);
    if (!path.contains(ownName))
        return std::nullopt;
    const StoredFile file = readStoredFile(path, historyFormat);
    const std::optional<HistoryEntry> entry = historyEntryFrom(file.object);
    if (entry && pathOf(entry->job.context, entry->job.id) == path)
        return entry;
    if (file.state == StoredFile::Damaged || file.state == StoredFile::Current)
        putAway(path);
    return std::nullopt;
}

qint64 History::clearedUntil() const
{
    return asInteger(valueAt(readStoredFile(m_folder + clearingMark, historyFormat).object, "until"), -1);
}

void History::putAway(const QString &path) const
{
    const Result<QString> told = setAside(path);
    emit foundDamage(told ? *told : told.error().message);
}

Result<void> History::write(const QString &path, const Json &object)
{
    return writeStoredFile(path, historyFormat, object).map_error([this](const Error &cause) {
        const Error error{Error::Refused, Tr::tr("Cannot save the history in %1: %2.").arg(m_folder, cause.detail)};
        emit writeFailed(error);
        return error;
    });
}

void History::remove(const QList<HistoryEntry> &entries)
{
    std::optional<Error> error;
    for (const HistoryEntry &entry : entries) {
        if (QDir logs(keptLogFolder(entry.job.context, entry.job.id)); !logs.removeRecursively()) {
            error = {Error::Refused, Tr::tr("Cannot remove %1. Check its permissions.").arg(logs.path())};
            continue;
        }
        QFile file(pathOf(entry.job.context, entry.job.id));
        // Another program may have been quicker.
        if (!file.remove() && file.exists())
            error = {Error::Refused, Tr::tr("Cannot remove %1: %2.").arg(file.fileName(), file.errorString())};
    }
    if (error)
        emit writeFailed(*error);
}

} // namespace gpuperch
