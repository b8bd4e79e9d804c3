import os
import subprocess


def greet(name: str) -> str:
    return "é😀 " + name + missing


def run(command: str) -> None:
    print("é😀", subprocess.call(command, shell=True))


def parse(text: str) -> object:
    return "é😀", eval(text)


LABEL = "é😀" + f"plain"
greet(nom="x")
