#pragma once

#include "base/storedformat.h"

#include <QSettings>
#include <QTemporaryDir>

#include <functional>
#include <memory>

namespace gpuperch {

/// The settings, opened so that a damaged file is set aside and one of a later version stays as it is.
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
    /// `report` is told when saving begins to fail, for as long as `owner` lives.
    void whenSavingFails(QObject *owner, std::function<void(const QString &)> report);
    /// What the user must be told of the file, if anything.
    [[nodiscard]] const QString &complaint() const { return m_complaint; }

private:
    class Settings;

    // In this order, so that the settings end before their folder.
    std::unique_ptr<QTemporaryDir> m_scratch;
    std::unique_ptr<Settings> m_settings;
    QString m_complaint;
};

[[nodiscard]] const StoredFormat<QSettings> &settingsFormat();

} // namespace gpuperch
