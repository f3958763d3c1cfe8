#include "models/storage/settingsfile.h"

#include "models/storage/storedfile.h"

#include <QDir>
#include <QEvent>
#include <QFile>
#include <QPointer>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QStringDecoder>
#include <QTemporaryFile>
#include <QTimer>

#include <filesystem>

namespace gpuperch {

namespace {

constexpr qint64 maxSettingsBytes = 1024 * 1024;
constexpr qint64 roomForChanges = 64 * 1024;
constexpr std::chrono::seconds pauseBeforeSavingAgain(10);

// Version 1 remembers a page by its position, which each new page would shift.
void namePage(QSettings &settings)
{
    const QStringList ids = u"jobs gpus queues tensorboards volumes history"_s.split(u' ');
    if (settings.contains("layout/page"))
        settings.setValue("page", ids.value(settings.value("layout/page").toByteArray().toInt()));
    settings.remove("layout/page");
}

bool wouldBeMisread(const QString &key, const QVariant &value)
{
    static const QHash<QString, QString> patterns{{u"appearance"_s, u"system|light|dark"_s},
                                                  {u"notifications"_s, u"true|false"_s},
                                                  {u"open"_s, u"true|false"_s},
                                                  {u"port"_s, u"[0-9]+"_s},
                                                  {u"size"_s, u"[0-9]+"_s},
                                                  {u"zoom"_s, u"[0-9]+"_s}};
    const QString name = key.section(u'/', -1);
    // A comma without quotes makes a list, which reads as no text at all.
    if (value.typeId() == QMetaType::QStringList)
        return !u"typedNamespaces addedClusters shownContexts openLinks"_s.split(u' ').contains(name);
    return patterns.contains(name)
           && !value.toString().contains(QRegularExpression(QRegularExpression::anchoredPattern(patterns[name])));
}

// QSettings reads nearly anything, and would write back only what it made of it.
StoredFile::State stateOfSettings(QFile &file)
{
    const QByteArray bytes = file.read(maxSettingsBytes + 1);
    QStringDecoder decode(QStringDecoder::Utf8);
    if (const QString text = decode(bytes);
        bytes.size() > maxSettingsBytes || decode.hasError() || text.contains(QChar::Null))
        return StoredFile::Damaged;
    const QSettings settings(file.fileName(), QSettings::IniFormat);
    // Sections are parsed only when their keys are asked for.
    const QStringList keys = settings.allKeys();
    const int version = settings.value("version").toInt();
    if (version > settingsFormat().version())
        return StoredFile::Later;
    const auto isWrong = [&settings](const QString &key) { return wouldBeMisread(key, settings.value(key)); };
    const bool isSound = settings.status() == QSettings::NoError && (keys.isEmpty() || version >= 1)
                         && std::ranges::none_of(keys, isWrong);
    return isSound ? StoredFile::Current : StoredFile::Damaged;
}

/// Fails if the file must be left alone. Otherwise gives what was done to it, if anything.
Result<QString> makeWritable(const QString &path)
{
    QFile file(path);
    if (!file.exists())
        return {};
    if (!file.open(QIODevice::ReadOnly))
        return failure(
            {Error::Refused, Tr::tr("Cannot read %1: %2. Check its permissions.").arg(path, file.errorString())});
    const StoredFile::State state = stateOfSettings(file);
    if (state == StoredFile::Later)
        return failure({Error::Incompatible, Tr::tr("%1 is from a later gpuperch. Update this one.").arg(path)});
    return state == StoredFile::Damaged ? setAside(path) : QString();
}

} // namespace

/// QSettings overlooks a disk that fills while it writes, and then leaves a short file. So it writes only if there is
/// room.
class SettingsFile::Settings : public QSettings
{
public:
    explicit Settings(const QString &path) : QSettings(path, IniFormat) {}

    [[nodiscard]] bool hasRoom() const
    {
        QDir().mkpath(QFileInfo(fileName()).path());
        QTemporaryFile probe(fileName());
        const QByteArray filler(QFileInfo(fileName()).size() + roomForChanges, ' ');
        return probe.open() && probe.write(filler) == filler.size() && probe.flush();
    }

    void save()
    {
        if (hasRoom() && isWritable()) {
            sync();
            m_hasReported = false;
            return;
        }
        if (listener && !std::exchange(m_hasReported, true))
            report(Tr::tr("Cannot save the settings in %1. Check its permissions and the free space.").arg(fileName()));
        QTimer::singleShot(pauseBeforeSavingAgain, this, &Settings::save);
    }

    QPointer<QObject> listener;
    std::function<void(const QString &)> report;

protected:
    bool event(QEvent *event) override
    {
        if (event->type() != QEvent::UpdateRequest)
            return QSettings::event(event);
        save();
        return true;
    }

private:
    bool m_hasReported = false;
};

SettingsFile::SettingsFile(const QString &path)
{
    const Result<QString> done = makeWritable(path);
    if (!done) {
        m_scratch = std::make_unique<QTemporaryDir>();
        m_complaint = done.error().message + u' ' + Tr::tr("Until then, settings last only while the window is open.");
    } else if (!done->isEmpty()) {
        m_complaint = Tr::tr("The settings could not be read, so they start afresh.") + u' ' + *done;
    }
    m_settings = std::make_unique<Settings>(m_scratch ? m_scratch->filePath(u"settings"_s) : path);
}

SettingsFile::~SettingsFile()
{
    if (m_settings->hasRoom())
        return;
    // Nothing keeps QSettings from writing as it ends, so the good file waits under a second name, which takes no room.
    const std::filesystem::path path = QFileInfo(m_settings->fileName()).filesystemCanonicalFilePath();
    const std::filesystem::path spare = std::filesystem::path(path).concat(".spare");
    std::error_code error;
    std::filesystem::create_hard_link(path, spare, error);
    m_settings.reset();
    if (!error)
        std::filesystem::rename(spare, path, error);
    std::filesystem::remove(spare, error);
}

QSettings &SettingsFile::settings() const
{
    return *m_settings;
}

void SettingsFile::save()
{
    m_settings->save();
}

void SettingsFile::whenSavingFails(QObject *owner, std::function<void(const QString &)> report)
{
    m_settings->listener = owner;
    m_settings->report = std::move(report);
}

QString SettingsFile::usualPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/gpuperch/gpuperch.conf"_L1;
}

const StoredFormat<QSettings> &settingsFormat()
{
    static const StoredFormat<QSettings> format{{namePage}};
    return format;
}

} // namespace gpuperch
