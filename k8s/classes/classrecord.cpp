#include "k8s/classes/classrecord.h"

#include "base/duration.h"
#include "k8s/api/resource.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

#include <QDateTime>

namespace gpuperch::k8s {

namespace {

constexpr auto seatIsOpen = "open"_L1;
constexpr auto seatHasEnded = "ended"_L1;

Json classNamespace(const QString &name, const QString &className, const Json &annotations)
{
    Json metadata = ourMetadata({}, name);
    removeAt(metadata, "namespace");
    // "baseline" refuses host paths, the host's network and privileged containers. "restricted" would also refuse the
    // many images that run as root.
    mergeAt(metadata, "labels", {{label::className, className}, {"pod-security.kubernetes.io/enforce", "baseline"}});
    mergeAt(metadata, "annotations", annotations);
    return resource::namespaces.object({{"metadata", metadata}});
}

} // namespace

ClassRecord ClassRecord::decode(const JsonView &nameSpace)
{
    const JsonView metadata = nameSpace["metadata"];
    const auto text = [&metadata](QLatin1StringView key) { return metadata["annotations"].at(key).string(); };
    ClassRecord record{.uid = metadata["uid"].string(),
                       .settings = {.name = metadata["labels"].at(label::className).string()}};
    if (const QString id = text(annotation::student); !id.isEmpty()) {
        const QString state = text(annotation::seatState);
        record.seat = Seat{.student = {id, text(annotation::studentName)},
                           .nameSpace = metadata["name"].string(),
                           .state = metadata["deletionTimestamp"].exists() ? Seat::Deleting
                                    : state == seatIsOpen                  ? Seat::Open
                                    : state == seatHasEnded                ? Seat::Ended
                                                                           : Seat::Unfinished,
                           .account = text(annotation::account),
                           .expiresAt = metadata["annotations"].at(annotation::expiresAt).time()};
        return record;
    }
    const Json stored = parseJson(text(annotation::classSettings).toUtf8());
    ClassSettings &settings = record.settings;
    settings.gpus = asInt(valueAt(stored, "gpus"), settings.gpus);
    settings.volumeSize = asText(valueAt(stored, "volumeSize"), settings.volumeSize);
    settings.storageClass = textAt(stored, "storageClass");
    settings.validity = parseDuration(textAt(stored, "validFor")).value_or(settings.validity);
    settings.idColumn = textAt(stored, "idColumn");
    return record;
}

QString classNamespacesPath(const QString &className)
{
    return resource::namespaces.labelled({}, className.isEmpty() ? QString(label::className)
                                                                 : QString(label::className + u'=' + className));
}

QList<Course> coursesOf(const std::vector<const ClassRecord *> &records)
{
    QMap<QString, Course> courses;
    for (const ClassRecord *record : records) {
        Course &course = courses[record->settings.name];
        if (record->seat)
            course.seats.append(*record->seat);
        if (!record->seat || course.settings.name.isEmpty())
            course.settings = record->settings;
    }
    for (Course &course : courses) {
        // Decomposing puts an accented letter beside its plain one, in any locale.
        std::ranges::sort(course.seats, {}, [](const Seat &seat) {
            return std::pair(seat.student.title().normalized(QString::NormalizationForm_D).toCaseFolded(),
                             seat.nameSpace);
        });
    }
    return courses.values();
}

QString homeNamespaceOf(const QString &className)
{
    return "class-"_L1 + className;
}

QString accountNameOf(const QString &className, const Seat &seat)
{
    // Every namespace has an account called "default", which comes back by itself when it is deleted.
    const QString name = seat.nameSpace.mid(className.size() + 1);
    return name == u"default" ? u"default--student"_s : name;
}

Json homeNamespaceManifest(const ClassSettings &settings)
{
    const Json stored{{"gpus", settings.gpus},
                      {"volumeSize", settings.volumeSize},
                      {"storageClass", settings.storageClass},
                      {"validFor", exactDurationText(settings.validity)},
                      {"idColumn", settings.idColumn}};
    return classNamespace(homeNamespaceOf(settings.name), settings.name,
                          {{annotation::classSettings, QString::fromUtf8(jsonBytes(stored))}});
}

Json seatNamespaceManifest(const QString &className, const Seat &seat)
{
    return classNamespace(
        seat.nameSpace, className,
        compact({{annotation::student, seat.student.id}, {annotation::studentName, seat.student.name}}));
}

Json seatStatePatch(const Seat &seat)
{
    const bool isOpen = seat.state == Seat::Open;
    const QString expiry = QDateTime::fromSecsSinceEpoch(seat.expiresAt, Qt::UTC).toString(Qt::ISODate);
    const Json annotations{
        {annotation::seatState, onlyIf(seat.state != Seat::Unfinished, isOpen ? seatIsOpen : seatHasEnded)},
        {annotation::account, onlyIf(isOpen, seat.account)},
        {annotation::expiresAt, onlyIf(isOpen, expiry)}};
    return {{"metadata", Json{{"annotations", annotations}}}};
}

} // namespace gpuperch::k8s
