"""Every job that everything.py times: by command, from Python and from C++, and by its peers."""

import pickle
from dataclasses import dataclass, field
from typing import Any

from calls import Call, open_page, read_texts, train_tomotopy
from inputs import EXPORT_STATE, IMPORT, TRAIN, Inputs


@dataclass(frozen=True)
class Job:
    """A string is a command line, as Inputs.words reads it. Among the peers it is MALLET's."""

    command: str | None = None
    python: Call | None = None
    cpp: bool = False  # Whether library.cpp has an entry of the job's name.
    peers: dict[str, str | Call] = field(default_factory=dict)
    file: str = ""  # What a call gets as `file`.
    main: bool = False  # Whether --brief runs it on the large input.
    only_usual: bool = False  # Whether its input has one size.

    def ways(self) -> dict[str, str | Call | None]:
        return {"command": self.command, "python": self.python, **self.peers}


def reader(file: str, options: str = "", **more: Any) -> Job:
    return Job(f"import <{file} {options} -o >out {{threads}}", file=file, **more)


def text_reader(file: str, **peers: str | Call) -> Job:
    return reader(file, peers=TEXT_PEERS | peers)


def counts_reader(kind: str, **peers: Call) -> Job:
    return reader(f"counts.{kind}", "--vocab <vocab", peers=peers)


def export(what: str, options: str = "{threads}", **more: Any) -> Job:
    def call(model: Any, out: Any) -> object:
        return model.export(what, out, by="year" if what == "shares" else "")

    return Job(f"export <run {what} {options} -o >out", call, True, **more)


def gensim_counts(name: str) -> Call:
    return lambda gensim, file, inputs: list(
        getattr(gensim.corpora, name)(str(file), str(inputs["vocab"]))
    )


def gensim_coherence(measure: str) -> Call:
    return lambda gensim__models, top_words, tokens, bags, dictionary: (
        gensim__models.CoherenceModel(
            None, top_words, tokens, bags, dictionary, coherence=measure, topn=10, processes=1
        ).get_coherence()
    )


def tomotopy_umass(tomotopy__coherence: Any, tomotopy_model: Any) -> object:
    return tomotopy__coherence.Coherence(tomotopy_model, coherence="u_mass").get_score()


def tomotopy_training(tomotopy: Any, vectorizer: Any, texts: list[str], inputs: Inputs) -> object:
    return train_tomotopy(tomotopy, map(vectorizer.build_analyzer(), texts), inputs, inputs.sweeps)


def gensim_phrases(gensim: Any, file: Any) -> object:
    tokens = [gensim.utils.simple_preprocess(text) for text in read_texts(file)]
    phrases = gensim.models.Phrases(tokens)
    return gensim.corpora.Dictionary(phrases[document] for document in tokens)


def pyldavis_page(pyLDAvis: Any, model: Any, shares: Any, tokens: Any, out: Any) -> None:
    lengths, counts = [max(1, len(words)) for words in tokens], model.components_.sum(axis=0)
    data = pyLDAvis.prepare(
        model.topic_words_, shares, lengths, model.vocabulary_, counts, n_jobs=1
    )
    pyLDAvis.save_html(data, str(out))


TEXT_PEERS: dict[str, str | Call] = {
    "scikit-learn": lambda vectorizer, smart_open, file: vectorizer.fit_transform(read_texts(file)),
}
MALLET_IMPORT = "--keep-sequence --remove-stopwords --output >out"

JOBS = {
    "import JSON Lines": Job(
        IMPORT,
        lambda polya, texts, out, settings: polya.import_corpus(texts, out, **settings),
        True,
        TEXT_PEERS,
        file="texts.jsonl",
        main=True,
    ),
    "import text": text_reader(
        "texts.txt",
        MALLET=f"import-file --input <texts.txt {MALLET_IMPORT}",
        topica=lambda topica, file: topica.Corpus.from_text_file(str(file)),
    ),
    "import JSON": text_reader("texts.json"),
    "import CSV": text_reader("texts.csv"),
    "import TSV": text_reader("texts.tsv"),
    "import a folder": text_reader("folder"),
    "import gzip": text_reader("texts.txt.gz"),
    "import bzip2": text_reader("texts.txt.bz2"),
    "import xz": text_reader("texts.txt.xz"),
    "import zstd": reader("texts.txt.zst"),
    "import MALLET's lines": reader(
        "labelled",
        "--format mallet",
        peers={"MALLET": f"import-file --input <labelled {MALLET_IMPORT}"},
    ),
    "import tokens": reader(
        "tokens",
        "--format tokens",
        python=lambda polya, tokens, out, settings: polya.import_corpus(tokens, out, **settings),
        peers={"topica": lambda topica, tokens: topica.Corpus.from_documents(tokens)},
    ),
    "import UCI": counts_reader(
        "uci",
        gensim=gensim_counts("UciCorpus"),
    ),
    "import LDA-C": counts_reader(
        "ldac",
        gensim=gensim_counts("BleiCorpus"),
    ),
    "import Matrix Market": counts_reader(
        "mm", SciPy=lambda scipy__io, file: scipy__io.mmread(file).tocsr()
    ),
    "import SVMlight": reader(
        "counts.svmlight",
        "--vocab <vocab",
        peers={
            "scikit-learn": lambda sklearn__datasets, file: sklearn__datasets.load_svmlight_file(
                file
            )
        },
    ),
    "import a SciPy matrix": Job(
        python=lambda polya, matrix, out, settings: polya.import_corpus(matrix, out, **settings)
    ),
    "import an imported corpus": reader("corpus"),
    "import with stems": reader(
        "texts.jsonl",
        "--stem",
        peers={
            "gensim": lambda gensim, file: gensim.corpora.Dictionary(
                gensim.parsing.preprocess_documents(read_texts(file))
            )
        },
    ),
    "import with phrases": reader("texts.jsonl", "--phrases", peers={"gensim": gensim_phrases}),
    "import in passages": reader("texts.jsonl", "--chunk 50"),
    "import Chinese, 3 MB": reader(
        "chinese.jsonl",
        only_usual=True,
        peers={
            "rjieba": lambda jieba, topica, file: topica.Corpus.from_documents(
                [jieba.cut(text) for text in read_texts(file)]
            )
        },
    ),
    "import Japanese, 8 MB": reader(
        "japanese.jsonl",
        only_usual=True,
        peers={
            "MeCab": lambda tagger, topica, file: topica.Corpus.from_documents(
                [tagger.parse(text).split() for text in read_texts(file)]
            )
        },
    ),
    "tokenize": Job(
        "tokenize <texts.jsonl -o >out {threads}",
        lambda polya, texts, settings: polya.tokenize(texts, **settings),
        True,
        {
            "scikit-learn": lambda vectorizer, texts: list(map(vectorizer.build_analyzer(), texts)),
        },
    ),
    "train": Job(
        TRAIN, lambda lda, texts: lda.fit(texts), True, {"tomotopy": tomotopy_training}, main=True
    ),
    "select": Job(
        "select <texts.jsonl -k 5,10 {sweeps} {threads}",
        lambda polya, texts, settings: polya.select(texts, [5, 10], **settings),
        True,
    ),
    "save a run": Job(
        python=lambda model, inputs: model.save(inputs.scratch / "copy", force=True),
        cpp=True,
        peers={"tomotopy": lambda tomotopy_model, out: tomotopy_model.save(str(out))},
    ),
    "load, info": Job(
        "info <run",
        lambda polya, file: polya.load(file).info(),
        True,
        {"gensim": lambda gensim, gensim_file: gensim.models.LdaModel.load(gensim_file)},
        file="run",
    ),
    "pickle and back": Job(python=lambda model: pickle.loads(pickle.dumps(model))),
    "topics": Job(
        "topics <run",
        lambda model: model.top_words(),
        True,
        {
            "tomotopy": lambda tomotopy_model: [
                tomotopy_model.get_topic_words(topic) for topic in range(tomotopy_model.k)
            ]
        },
        main=True,
    ),
    "topics by FREX": Job(
        "topics <run --rank frex", lambda model: model.top_words(rank="frex"), True
    ),
    "topics as a matrix": Job(
        python=lambda model: model.topic_words_,
        peers={"gensim": lambda gensim_model: gensim_model.get_topics()},
    ),
    "name": Job("name <run 0 first", lambda model: model.name_topics({0: "first"}), True),
    "infer": Job(
        "infer <run <texts.jsonl -o >out {threads}",
        lambda model, texts: model.transform(texts),
        True,
        {
            "gensim": lambda gensim_model, bags: gensim_model.inference(bags),
            "MALLET": "infer-topics --input <tokens.mallet --inferencer <inferencer"
            " --output-doc-topics >out",
        },
        main=True,
    ),
    "infer one at a time, every 20th": Job(
        python=lambda model, some_texts: [model.transform([text]) for text in some_texts],
        cpp=True,
        peers={
            "gensim": lambda gensim_model, bags: [gensim_model[bag] for bag in bags[::20]],
        },
    ),
    "infer token topics": Job(
        "infer <run <texts.jsonl --top 1 -o >out --token-topics >tokens.csv {threads}",
        lambda model, texts: model.token_topics(texts),
        True,
    ),
    "evaluate": Job(
        "evaluate <run <texts.jsonl {threads}",
        lambda model, texts: model.evaluate(texts),
        True,
        {"gensim": lambda gensim_model, bags: gensim_model.log_perplexity(bags)},
        main=True,
    ),
    "evaluate left to right, every 20th": Job(
        "evaluate <run <some.jsonl --method left-to-right {threads}",
        lambda model, some_texts: model.evaluate(some_texts, method="left-to-right"),
        True,
        {
            "MALLET": "evaluate-topics --input <some.mallet --evaluator <evaluator"
            " --use-resampling true --output-prob >out"
        },
    ),
    "coherence, all three": Job(
        "evaluate <run {threads}",
        lambda model: model.diagnostics(),
        True,
        {
            "gensim's UMass": gensim_coherence("u_mass"),
            "tomotopy's UMass": tomotopy_umass,
            "topica's UMass": lambda topica, top_words, tokens: topica.coherence(
                top_words, tokens, coherence_type="u_mass"
            ),
        },
        main=True,
    ),
    "docs of a topic": Job(
        "docs <run --topic 0 {threads}", lambda model: model.top_documents(0), True
    ),
    "docs like one": Job(
        "docs <run --like 1 {threads}", lambda model: model.similar_documents(1), True
    ),
    "export topic-words": export(
        "topic-words",
        peers={"NumPy": lambda numpy, model, out: numpy.savetxt(out, model.topic_words_.T)},
    ),
    "export doc-topics": export(
        "doc-topics",
        peers={"NumPy": lambda numpy, shares, out: numpy.savetxt(out, shares)},
        main=True,
    ),
    "export shares": export("shares", "--by year {threads}"),
    "export mallet-state": Job(
        EXPORT_STATE,
        lambda model, out: model.export("mallet-state", out),
        True,
        {
            "MALLET": "train-topics --input <tokens.mallet --num-topics {k} --num-iterations 0"
            " --output-state >out"
        },
    ),
    "export mallet-corpus": export("mallet-corpus"),
    "export mallet-word-counts": export("mallet-word-counts"),
    "export mallet-topic-keys": export("mallet-topic-keys"),
    "export mallet-doc-topics": export("mallet-doc-topics"),
    "import-mallet": Job(
        "import-mallet <state.gz -o >from-mallet --force",
        lambda polya, file: polya.load_mallet(file),
        True,
        file="state.gz",
    ),
    "report": Job(
        "report <run -o >page.html {threads}",
        lambda model, out: model.report(out),
        True,
        {"pyLDAvis": pyldavis_page},
        main=True,
    ),
    "open the report, with Selenium and Chromium": Job(python=open_page, file="page.html"),
    "generate 10,000": Job(
        "generate <run --documents 10000 -o >out",
        lambda model: model.generate(10_000),
        True,
        only_usual=True,
    ),
    "dirichlet, fit 10,000 rows": Job(
        "dirichlet --fit <polya-counts",
        lambda polya, counts: polya.fit_polya(counts),
        True,
        file="polya-counts",
        only_usual=True,
    ),
}
