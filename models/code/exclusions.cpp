#include "models/code/exclusions.h"

#include "base/text.h"
#include "platform/localfiles.h"

#include <QFile>
#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr qint64 smallestKeyBytes = 32;
constexpr qint64 largestKeyBytes = 32 * 1024;

bool isAmong(const QByteArray &name, std::initializer_list<QByteArrayView> names)
{
    return std::ranges::find(names, QByteArrayView(name)) != names.end();
}

Exclusion exclusionOfFolder(const QByteArray &path, const QByteArray &name)
{
    const auto holds = [&path](const char *inner) { return localPathType(path + '/' + inner) != PathType::Absent; };
    const bool looksLikeOne = name == "venv" && !holds("__init__.py") && (holds("bin") || holds("lib") || holds("Lib"));
    if (holds("pyvenv.cfg") || holds("conda-meta") || looksLikeOne)
        return Exclusion::Environment;
    if (isAmong(name, {"__pycache__", ".cache", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache",
                       ".nox", ".tox", "node_modules"})
        || holds("CACHEDIR.TAG"))
        return Exclusion::Cache;
    return isAmong(name, {".aws", ".gnupg", ".kube", ".ssh"}) ? Exclusion::Secret : Exclusion::None;
}

// Of a source file only the start counts: one that has such a line further down handles keys, and is none.
bool isPrivateKey(const QByteArray &path, const QByteArray &ending, qint64 size)
{
    static const QRegularExpression key(
        uR"((^\s*|")-----BEGIN [A-Z ]*PRIVATE KEY|^PuTTY-User-Key-File|^\s*client-key-data:\s*\S)"_s,
        QRegularExpression::MultilineOption);
    if (isAmong(ending, {"key", "p12", "pfx", "ppk"}))
        return true;
    QFile file;
    if (size > largestKeyBytes || size < smallestKeyBytes || !openLocal(file, path))
        return false;
    const bool isData = isAmong(ending, {"", "asc", "bak", "json", "old", "p8", "pem", "priv", "txt", "yaml", "yml"});
    const QString text =
        QString::fromLatin1(isData ? file.read(largestKeyBytes) : file.readLine(smallestKeyBytes + 16));
    return text.contains(key) || (ending == "pem" && !text.contains("-----BEGIN "_L1));
}

} // namespace

Exclusion builtInExclusionOf(const QByteArray &path, const FileEntry &entry)
{
    const QByteArray name = path.mid(path.lastIndexOf('/') + 1);
    const QByteArray ending =
        name.lastIndexOf('.') > 0 ? name.mid(name.lastIndexOf('.') + 1).toLower() : QByteArray("");
    // Any of these may be a link or, like a submodule's .git, a file.
    if (isAmong(name, {".git", ".hg", ".svn"}))
        return Exclusion::Repository;
    if (name == ".venv")
        return Exclusion::Environment;
    if (entry.kind == FileEntry::Folder)
        return exclusionOfFolder(path, name);
    if (name.contains(".tfevents."))
        return Exclusion::Curves;
    const bool isExample = isAmong(ending, {"dist", "example", "sample", "template"});
    if (isAmong(name, {".env", ".envrc", ".git-credentials", ".netrc", ".pypirc", "id_dsa", "id_ecdsa", "id_ed25519",
                       "id_rsa"})
        || (name.startsWith(".env.") && !isExample)
        || (ending == "env" && !name.startsWith("example") && !name.startsWith("sample"))
        || (entry.kind == FileEntry::File && isPrivateKey(path, ending, entry.size)))
        return Exclusion::Secret;
    return Exclusion::None;
}

QString textOf(Exclusion exclusion)
{
    switch (exclusion) {
    case Exclusion::None:
        return {};
    case Exclusion::GitIgnore:
        return Tr::tr("ignored by Git");
    case Exclusion::OwnIgnore:
        return Tr::tr("in .gpuperchignore");
    case Exclusion::Repository:
        return Tr::tr("a repository's history");
    case Exclusion::Environment:
        return Tr::tr("a virtual environment");
    case Exclusion::Cache:
        return Tr::tr("a cache");
    case Exclusion::Secret:
        return Tr::tr("holds secrets");
    case Exclusion::Curves:
        return Tr::tr("an earlier run's curves");
    case Exclusion::Special:
        return Tr::tr("a device, a pipe or a socket");
    }
    Q_UNREACHABLE();
}

} // namespace gpuperch
