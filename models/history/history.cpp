#include "models/history/history.h"

#include "models/history/plainlog.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QSaveFile>

namespace gpuperch {
namespace {

constexpr qint64 maxEntryFileBytes = 1024 * 1024;
constexpr qsizetype maxSavedTextLength = 8000;
constexpr auto clearingMark = "/cleared.json"_L1;

QJsonObject objectInFile(const QString &path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return {};
    return QJsonDocument::fromJson(file.read(maxEntryFileBytes)).object();
}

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

void History::record(const HistoryEntry &entry)
{
    const QString path = pathOf(entry.context, entry.job.id);
    const std::optional<HistoryEntry> known = readEntry(path);
    if (!known && QFileInfo::exists(path)) {
        emit writeFailed({Error::Incompatible, Tr::tr("The history of %1 was not saved, because %2 is damaged or from "
                                                      "a later version.")
                                                   .arg(entry.job.name, path)});
        return;
    }
    const HistoryEntry updated = known ? known->updatedBy(cutToSize(entry)) : cutToSize(entry);
    if (updated == known || !write(path, updated.toJson()))
        return;
    m_listed.remove(path);
    if (!known && QDir(m_folder).entryList(QDir::Files, QDir::Unsorted).size() > m_capacity)
        remove(list().mid(m_capacity));
    emit changed();
}

void History::clear()
{
    const QList<HistoryEntry> entries = list();
    // Or the jobs that the cluster still has would all come back. Its clock may be ahead of this one.
    const QString mark = m_folder + clearingMark;
    const qint64 until = std::max(QDateTime::currentSecsSinceEpoch(), entries.value(0).endedAt());
    remove(entries);
    if (objectInFile(mark).value(u"version").toInt() <= historyVersion)
        write(mark, {{u"version"_s, historyVersion}, {u"until"_s, until}});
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
        return std::tuple(entry.endedAt(), entry.createdAt, entry.job.id, entry.context);
    });
    return entries;
}

bool History::isMissing(const HistoryEntry &entry) const
{
    if (QFileInfo::exists(pathOf(entry.context, entry.job.id))
        || entry.endedAt() <= objectInFile(m_folder + clearingMark).value(u"until").toInteger(-1))
        return false;
    const QList<HistoryEntry> entries = list();
    return entries.size() < m_capacity || entry.endedAt() > entries.last().endedAt();
}

QString History::pathOf(const QString &context, const QString &id) const
{
    const QByteArray hash = QCryptographicHash::hash(context.toUtf8() + '\0' + id.toUtf8(), QCryptographicHash::Sha256);
    return m_folder + u'/' + QLatin1StringView(hash.toHex().first(32)) + ".json"_L1;
}

std::optional<HistoryEntry> History::readEntry(const QString &path) const
{
    const std::optional<HistoryEntry> entry = HistoryEntry::fromJson(objectInFile(path));
    // Under another name it is somebody's copy.
    return entry && pathOf(entry->context, entry->job.id) == path ? entry : std::nullopt;
}

bool History::write(const QString &path, const QJsonObject &object)
{
    // Logs may hold secrets.
    constexpr QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;
    if (!QFileInfo::exists(m_folder) && QDir().mkpath(m_folder))
        QFile::setPermissions(m_folder, ownerOnly | QFile::ExeOwner);
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.setPermissions(ownerOnly)
        && file.write(QJsonDocument(object).toJson()) >= 0 && file.commit())
        return true;
    emit writeFailed({Error::Refused, Tr::tr("Cannot save the history in %1: %2.").arg(m_folder, file.errorString())});
    return false;
}

void History::remove(const QList<HistoryEntry> &entries)
{
    std::optional<Error> error;
    for (const HistoryEntry &entry : entries) {
        QFile file(pathOf(entry.context, entry.job.id));
        // Another program may have been quicker.
        if (!file.remove() && file.exists())
            error = {Error::Refused, Tr::tr("Cannot remove %1: %2.").arg(file.fileName(), file.errorString())};
    }
    if (error)
        emit writeFailed(*error);
}

} // namespace gpuperch
