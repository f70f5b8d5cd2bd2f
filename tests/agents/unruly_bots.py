import os
import random
import time


class Hangs:
    def orders(self, message):
        time.sleep(60)


class Chatty:
    def orders(self, message):
        print("thinking")
        if message["position"]["month"] == 2:
            raise KeyError("oops")
        return {}


class Reports:
    """Tells, by its faults, which process and instance it is and what it drew."""

    asked = 0

    def orders(self, message):
        self.asked += 1
        raise RuntimeError(os.getpid(), self.asked, random.random())
