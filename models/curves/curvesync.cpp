#include "models/curves/curvesync.h"

#include "base/filenames.h"
#include "base/filetree.h"
#include "base/text.h"

#include <deque>
#include <numeric>

namespace gpuperch {

namespace {

constexpr qsizetype pointsForOneWrite = 100'000;
constexpr qsizetype maxEventListingBytes = 16 * 1024 * 1024;

// A folder that is not there yet has no curves.
QByteArray eventListingScript(const CurveSource &source)
{
    const QByteArray folder = shellWord(bytesOfFileName(source.folder));
    const auto list = [](const QByteArray &start) {
        return "find " + start
               + " -type f -name '*tfevents*' ! -name '*.profile-empty' -exec stat -c '%s %i %n' {} + 2>/dev/null";
    };
    return "[ -e " + folder + " ] || return 0\ncd " + folder + " || return\n"
           + (source.isRunDir ? list("./logs/") + " | grep . || " : QByteArray()) + list(".") + "\n:";
}

struct ListedEventFiles
{
    QList<CurveCache::File> files;
    QHash<QByteArray, qint64> sizes;
};

ListedEventFiles eventFilesIn(const QByteArray &listing, const CurveSource &source)
{
    ListedEventFiles listed;
    for (const QByteArray &line : listing.split('\n')) {
        const QByteArrayList words = line.split(' ');
        const QByteArray path = words.mid(2).join(' ');
        if (!path.startsWith("./"))
            continue;
        QStringList folders = fileNameFrom(path).split(u'/', Qt::SkipEmptyParts).sliced(1);
        folders = folders.mid(source.isRunDir && folders.value(0) == u"logs" ? 1 : 0);
        const QString run = folders.size() > 1 ? shownFileName(folders.first(folders.size() - 1).join(u'/')) : u"."_s;
        listed.files.append({.path = path, .identity = words[1], .run = run});
        listed.sizes.insert(path, words[0].toLongLong());
    }
    return listed;
}

/// Parses what arrives of one file, and stores it as it goes, so that an interrupted reading is not lost.
class EventFileReading
{
public:
    EventFileReading(CurveCache &cache, CurveCache::File file, qsizetype source)
        : source(source), m_cache(cache), m_file(std::move(file)), m_parser(m_file.state, cache.tagsOf(m_file))
    {
    }

    void take(const QByteArray &bytes)
    {
        m_parser.feed(bytes);
        if (m_parser.pointCount() >= pointsForOneWrite)
            store();
    }

    void store()
    {
        const QHash<QString, ScalarPoints> points = m_parser.takePoints();
        if (!m_isOvertaken && m_parser.state() != m_file.state)
            m_isOvertaken = !m_cache.append(m_file, m_parser.state(), points);
        m_file.state = m_parser.state();
    }

    [[nodiscard]] bool isOvertaken() const { return m_isOvertaken; }

    [[nodiscard]] Result<void> health() const
    {
        if (!m_parser.isDamaged())
            return {};
        return failure(
            {Error::Refused, Tr::tr("The event file %1 is damaged at byte %2, so what follows there is missing.")
                                 .arg(shownPath(m_file.path.mid(2)), QString::number(m_parser.state().offset))});
    }

    const qsizetype source;

private:
    CurveCache &m_cache;
    CurveCache::File m_file;
    EventParser m_parser;
    bool m_isOvertaken = false;
};

QList<CurveCache::File> currentFiles(CurveCache &cache, const CurveSource &source, const ListedEventFiles &listed)
{
    bool hasShrunk = false;
    const QList<CurveCache::File> files = cache.reconcile(source.key, listed.files);
    for (const CurveCache::File &file : files) {
        if (listed.sizes.value(file.path) < file.state.offset) {
            cache.forget(file);
            hasShrunk = true;
        }
    }
    return hasShrunk ? cache.reconcile(source.key, listed.files) : files;
}

Result<QList<Result<void>>> listEventFiles(RemoteShell &shell, const QList<CurveSource> &sources,
                                           QByteArrayList &listings)
{
    QList<RemoteShell::Script> scripts;
    listings.resize(sources.size());
    for (qsizetype index = 0; index < sources.size(); ++index)
        scripts.append(
            {eventListingScript(sources[index]), [&listings, index](const QByteArray &bytes) -> Result<void> {
                 if (listings[index].append(bytes).size() <= maxEventListingBytes)
                     return {};
                 return failure({Error::Incompatible,
                                 Tr::tr("The logs directory has too many event files. Choose a folder within it.")});
             }});
    return shell.runEach(scripts);
}

} // namespace

Result<QList<Result<void>>> syncCurves(RemoteShell &shell, CurveCache &cache, const QList<CurveSource> &sources,
                                       qint64 maxBytes)
{
    QByteArrayList listings;
    Result<QList<Result<void>>> outcomes =
        cache.status().and_then([&] { return listEventFiles(shell, sources, listings); });
    if (!outcomes)
        return outcomes;

    std::deque<EventFileReading> readings;
    QList<RemoteShell::Script> scripts;
    EventFileReading *current = nullptr;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        if (!(*outcomes)[index])
            continue;
        const ListedEventFiles listed = eventFilesIn(listings[index], sources[index]);
        const QList<CurveCache::File> files = currentFiles(cache, sources[index], listed);
        const auto unread = [&listed](const CurveCache::File &file) {
            return listed.sizes.value(file.path) - file.state.offset;
        };
        if (std::transform_reduce(files.begin(), files.end(), 0.0, std::plus(),
                                  [&](const auto &file) { return static_cast<double>(unread(file)); })
            > static_cast<double>(maxBytes)) {
            (*outcomes)[index] =
                failure({Error::Incompatible, Tr::tr("Its event files are too large to read automatically.")});
            continue;
        }
        for (const CurveCache::File &file : files) {
            if (unread(file) <= 0)
                continue;
            EventFileReading *reading = &readings.emplace_back(cache, file, index);
            scripts.append({readingScript(bytesOfFileName(sources[index].folder) + '/' + file.path, file.state.offset,
                                          unread(file)),
                            [&, reading](const QByteArray &bytes) {
                                if (current && current != reading)
                                    current->store();
                                (current = reading)->take(bytes);
                                return cache.status();
                            }});
        }
    }
    const Result<QList<Result<void>>> read = shell.runEach(scripts);
    if (current)
        current->store();
    if (!read || !cache.status())
        return failure(read ? cache.status().error() : read.error());
    // The other reader may not have come as far yet, or may have been stopped.
    if (std::ranges::any_of(readings, &EventFileReading::isOvertaken))
        return syncCurves(shell, cache, sources, maxBytes);
    for (qsizetype index = 0; index < read->size(); ++index) {
        const EventFileReading &reading = readings[static_cast<size_t>(index)];
        if (const Result<void> outcome = (*read)[index].and_then([&] { return reading.health(); }); !outcome)
            (*outcomes)[reading.source] = outcome;
    }
    return outcomes;
}

} // namespace gpuperch
