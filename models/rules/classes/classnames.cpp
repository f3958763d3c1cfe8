#include "models/rules/classes/classnames.h"

#include "base/quantity.h"
#include "models/domain/names.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace gpuperch {

namespace {

// With two separators and the digest, these fill the 63 characters of a namespace's name.
constexpr qsizetype maxClassNameLength = 30;
constexpr qsizetype maxLikenessLength = 20;
constexpr qsizetype idDigestLength = 10;
constexpr qsizetype maxFileStemBytes = 200;

QString idDigestOf(const Student &student)
{
    return QString::fromLatin1(
        QCryptographicHash::hash(student.key().toUtf8(), QCryptographicHash::Sha256).toHex().first(idDigestLength));
}

/// Returns the start of the ID in a label's letters, such as "jose-nunez" for "José.Núñez@example.edu".
QString likenessOf(const Student &student)
{
    static const QRegularExpression accents(uR"(\p{M})"_s);
    const QString plain = student.key().section(u'@', 0, 0).normalized(QString::NormalizationForm_KD).remove(accents);
    const QString likeness = toLabelName(toLabelName(plain).left(maxLikenessLength));
    return likeness.isEmpty() ? u"student"_s : likeness;
}

} // namespace

Result<void> checkClassSettings(const ClassSettings &settings)
{
    using namespace std::chrono_literals;
    if (!isLabelName(settings.name) || settings.name.size() > maxClassNameLength)
        return badInput(Tr::tr("A class's name has at most %1 lower-case letters, digits and inner hyphens, as in "
                               "ml-101.")
                            .arg(maxClassNameLength));
    if (settings.gpus < 0)
        return badInput(Tr::tr("Give the GPUs for each student as a whole number, such as 1."));
    if (Quantity::parse(settings.volumeSize) < Quantity::parse(u"1Mi"))
        return badInput(Tr::tr("“%1” is not a volume's size. Write it as 10Gi.").arg(settings.volumeSize));
    if (!settings.storageClass.isEmpty() && !isObjectName(settings.storageClass))
        return badInput(Tr::tr("“%1” is not the name of a storage class.").arg(settings.storageClass));
    // Kubernetes issues no token for less than ten minutes.
    if (settings.validity < 10min || settings.validity > std::chrono::days(730))
        return badInput(Tr::tr("A kubeconfig can be valid for 10m to 730d. Write the time as 120d."));
    return {};
}

QStringList namespacesFor(const QString &className, const Student &student)
{
    // Only a name with a digest has two hyphens in a row, so no ID can spell out a classmate's.
    QStringList names{u"%1-%2--%3"_s.arg(className, likenessOf(student), idDigestOf(student))};
    const QString key = student.key();
    if (const QString plain = className + u'-' + key; isLabelName(key) && isLabelName(plain) && !key.contains(u"--"))
        names.prepend(plain);
    return names;
}

QString kubeconfigNameFor(const Student &student)
{
    // Only a name with a digest has a tilde.
    static const QRegularExpression safe(uR"(\A[\p{L}\p{N}_][\p{L}\p{M}\p{N}_@.+' -]*\z)"_s);
    const bool isSafe = student.id.contains(safe) && student.id.toUtf8().size() <= maxFileStemBytes;
    return (isSafe ? student.id : QString(likenessOf(student) + u'~' + idDigestOf(student))) + ".kubeconfig"_L1;
}

} // namespace gpuperch
