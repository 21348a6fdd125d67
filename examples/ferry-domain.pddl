; A ferry takes one cart at a time from quay to quay. Each crossing has its own fare.
(define (domain ferry)
  (:requirements :strips :typing :action-costs)
  (:types quay cart)
  (:predicates (moored ?q - quay) (at ?c - cart ?q - quay) (aboard ?c - cart) (empty))
  (:functions (fare ?from ?to - quay) (total-cost))

  (:action sail
    :parameters (?from ?to - quay)
    :precondition (moored ?from)
    :effect (and (not (moored ?from)) (moored ?to) (increase (total-cost) (fare ?from ?to))))

  (:action load
    :parameters (?c - cart ?q - quay)
    :precondition (and (moored ?q) (at ?c ?q) (empty))
    :effect (and (not (at ?c ?q)) (not (empty)) (aboard ?c)))

  (:action land
    :parameters (?c - cart ?q - quay)
    :precondition (and (moored ?q) (aboard ?c))
    :effect (and (not (aboard ?c)) (empty) (at ?c ?q))))
