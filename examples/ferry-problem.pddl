; The ferry sails only where a fare is given.
(define (problem market-day)
  (:domain ferry)
  (:objects town isle point - quay  hay fish - cart)
  (:init (moored town) (empty) (at hay town) (at fish isle) (= (total-cost) 0)
         (= (fare town isle) 5) (= (fare isle town) 5)
         (= (fare town point) 1) (= (fare point isle) 2))
  (:goal (and (at hay isle) (at fish town)))
  (:metric minimize (total-cost)))
