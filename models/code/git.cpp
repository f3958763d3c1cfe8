#include "models/code/git.h"

#include "base/filenames.h"
#include "base/text.h"

#include <QDir>

#include <git2.h>

namespace gpuperch {

namespace {

template <typename T>
using GitPointer = std::unique_ptr<T, void (*)(T *)>;

/// Calls one of libgit2's functions that make an object. The result is null if it fails.
template <typename T, typename... Parameters, typename... Arguments>
GitPointer<T> madeBy(void (*release)(T *), int (*make)(T **, Parameters...), Arguments... arguments)
{
    T *object = nullptr;
    return {make(&object, arguments...) == 0 ? object : nullptr, release};
}

void startGit()
{
    // The check of the owner guards against hooks and filters, and none is run here.
    [[maybe_unused]] static const bool hasStarted =
        git_libgit2_init() > 0 && git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0) == 0;
}

QString lastGitError()
{
    return git_error_last() ? QString::fromUtf8(git_error_last()->message) : QString();
}

void readGitConfig(git_config *config, GitView &view)
{
    git_buf path{};
    if (config && git_config_get_path(&path, config, "core.excludesfile") == 0) {
        view.excludeFiles.append(path.ptr);
    } else {
        const QString home = qEnvironmentVariable("XDG_CONFIG_HOME");
        view.excludeFiles.append(bytesOfFileName(home.isEmpty() ? QDir::home().filePath(u".config"_s) : home)
                                 + "/git/ignore");
    }
    git_buf_dispose(&path);
    if (int ignoresCase = 0; config && git_config_get_bool(&ignoresCase, config, "core.ignorecase") == 0 && ignoresCase)
        view.sensitivity = Qt::CaseInsensitive;
}

} // namespace

GitView gitViewOf(const QByteArray &folder)
{
    startGit();
    GitView view;
    git_repository *opened = nullptr;
    const int status = git_repository_open_ext(&opened, folder.constData(), 0, nullptr);
    const GitPointer<git_repository> repository(opened, git_repository_free);
    if (status != 0 || !git_repository_workdir(opened)) {
        view.trouble = status == 0 || status == GIT_ENOTFOUND ? QString() : lastGitError();
        readGitConfig(madeBy(git_config_free, git_config_open_default).get(), view);
        return view;
    }
    view.top = QByteArray(git_repository_workdir(opened)).chopped(1);
    readGitConfig(madeBy(git_config_free, git_repository_config, opened).get(), view);
    view.excludeFiles.append(git_repository_commondir(opened) + QByteArray("info/exclude"));
    if (git_oid head; git_reference_name_to_id(&head, opened, "HEAD") == 0)
        view.commit = QString::fromLatin1(git_oid_tostr_s(&head));
    const auto index = madeBy(git_index_free, git_repository_index, opened);
    view.trouble = index ? QString() : lastGitError();
    for (size_t position = 0; index && position < git_index_entrycount(index.get()); ++position)
        view.tracked.insert(view.tracked.end(), git_index_get_byindex(index.get(), position)->path);
    return view;
}

QByteArray unifiedDiff(const QByteArray &before, const QByteArray &after)
{
    startGit();
    const auto patch =
        madeBy(git_patch_free, git_patch_from_buffers, before.constData(), static_cast<size_t>(before.size()), "a",
               after.constData(), static_cast<size_t>(after.size()), "b", nullptr);
    git_buf text{};
    if (!patch || git_patch_to_buf(&text, patch.get()) != 0)
        return {};
    const QByteArray whole(text.ptr, static_cast<qsizetype>(text.size));
    git_buf_dispose(&text);
    const qsizetype firstHunk = whole.indexOf("\n@@");
    return firstHunk < 0 ? QByteArray() : whole.sliced(firstHunk + 1);
}

} // namespace gpuperch
