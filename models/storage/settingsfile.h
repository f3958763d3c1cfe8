#pragma once

#include "base/storedformat.h"

#include <QSettings>
#include <QTemporaryDir>

#include <functional>
#include <memory>

namespace gpuperch {

/// Opens and owns the QSettings. A damaged file is set aside, and one of a later version is left unchanged.
class SettingsFile
{
public:
    explicit SettingsFile(const QString &path = usualPath());
    ~SettingsFile();
    Q_DISABLE_COPY_MOVE(SettingsFile)

    [[nodiscard]] static QString usualPath();

    /// A change reaches the disk on the event loop's next turn, atomically. If that fails, it is tried again later.
    [[nodiscard]] QSettings &settings() const;
    /// Saves the changes now.
    void save();
    /// Calls `report` when saving begins to fail, for as long as `owner` lives.
    void whenSavingFails(QObject *owner, std::function<void(const QString &)> report);
    /// Returns what the user must be told about the file; empty if nothing.
    [[nodiscard]] const QString &complaint() const { return m_complaint; }

private:
    class Settings;

    // m_scratch is declared first, so that the settings are destroyed before their folder.
    std::unique_ptr<QTemporaryDir> m_scratch;
    std::unique_ptr<Settings> m_settings;
    QString m_complaint;
};

[[nodiscard]] const StoredFormat<QSettings> &settingsFormat();

} // namespace gpuperch
