#pragma once

#include <QtGlobal>

#include <sys/resource.h>

#include <csignal>

namespace gpuperch::test {

/// While this lives, no file of this process can grow past `bytes`, as on a disk that has just filled.
class FullDisk
{
public:
    explicit FullDisk(rlim_t bytes) : m_handler(std::signal(SIGXFSZ, SIG_IGN))
    {
        getrlimit(RLIMIT_FSIZE, &m_usual);
        const rlimit limit{bytes, m_usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }

    ~FullDisk()
    {
        setrlimit(RLIMIT_FSIZE, &m_usual);
        std::signal(SIGXFSZ, m_handler);
    }
    Q_DISABLE_COPY_MOVE(FullDisk)

private:
    void (*const m_handler)(int);
    rlimit m_usual{};
};

} // namespace gpuperch::test
