#include "models/storage/draftstore.h"

#include "models/storage/storedfile.h"

#include <QDir>
#include <QUuid>

namespace gpuperch {

DraftStore::DraftStore(QString folder, QString context)
    : m_folder(std::move(folder)),
      m_context(std::move(context)),
      m_path(QDir(m_folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json"_L1))
{
}

DraftStore::Findings DraftStore::findUnfinished() const
{
    Findings findings;
    for (const QFileInfo &entry : QDir(m_folder).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Time)) {
        const StoredFile file = readStoredFile(entry.filePath(), draftFormat());
        if (entry.filePath() == m_path || file.state == StoredFile::Later || file.state == StoredFile::Absent)
            continue;
        const std::optional<SavedDraft> draft = draftFrom(file.object);
        if (!draft) {
            const Result<QString> told = setAside(entry.filePath());
            findings.complaints.append(told ? *told : told.error().message);
        } else if (draft->context == m_context && !findings.newest) {
            findings.newest = {entry.filePath(), entry.lastModified(), *draft};
        }
    }
    return findings;
}

Result<void> DraftStore::save(SavedDraft draft) const
{
    draft.context = m_context;
    return writeStoredFile(m_path, draftFormat(), withoutSecrets(draft));
}

void DraftStore::clear() const
{
    QFile::remove(m_path);
}

} // namespace gpuperch
