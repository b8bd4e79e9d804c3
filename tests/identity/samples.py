RUN = "def run(text):\n    log = []\n    return eval(text), log\n"
HANDLER = "def {}(job):\n    try:\n        job.{}()\n    except:\n        pass\n"
FILLER = "".join(f"\n\ndef step_{n}(value):\n    return value + {n}\n" for n in range(6))


def shown(project, *args):
    return sorted(
        (each["file"], each["line"]) for each in project.report("check", *args, code=None)["findings"]
    )
